export { checkFilter, compileFilter, type Filter, type FilterProblem } from './compile';
export { completionsAt, type Completion, type Completions } from './completions';
export { FilterError } from './error';
export { filterFor } from './filter-for';
export { FrameMatcher } from './matcher';
