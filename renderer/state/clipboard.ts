import { showNews, showProblem } from './messages';

export function copyText(text: string | Promise<string>): void {
  Promise.resolve(text)
    .then((ready) => navigator.clipboard.writeText(ready))
    .then(() => showNews('Copied.'), showProblem);
}
