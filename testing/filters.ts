/** Filters run through the engine, and through tshark many at a time. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compileFilter, FrameMatcher } from '../engine/filter';
import { fieldCatalogue } from '../engine/packets/catalogue';
import { tshark } from './outside';

export const catalogue = fieldCatalogue();

export const frameNumbers = ({ capture }) => Array.from({ length: capture.frames.count }, (_, i) => i + 1);

export function select(figures, text) {
  const matcher = new FrameMatcher(figures, compileFilter(text, catalogue));
  return frameNumbers(figures).filter((frame) => matcher.matches(frame));
}

/** Each filter gets a listener of its own, which tshark refuses to make for a filter that it rejects. */
const LISTENERS = `
local results = {}
for filter in io.lines(...) do
  local isValid, listener = pcall(Listener.new, "frame", filter)
  local frames = {}
  if isValid then
    function listener.packet(info) frames[#frames + 1] = info.number end
  end
  results[#results + 1] = isValid and frames
end
local last = Listener.new("frame")
function last.draw()
  for _, frames in ipairs(results) do print(frames and "[" .. table.concat(frames, ",") .. "]" or "null") end
end
`;

/** For each filter: the frames that tshark selects, or null if it rejects the filter. */
export function selectWithTshark(path, filters, folder, ...flags) {
  const [script, list] = ['listeners.lua', 'filters.txt'].map((name) => join(folder, name));
  writeFileSync(script, LISTENERS);
  writeFileSync(list, filters.join('\n'));
  const output = tshark(
    '-q',
    '-r',
    path,
    '-X',
    `lua_script:${script}`,
    '-X',
    `lua_script1:${list}`,
    ...flags,
  );
  return new Map(
    output
      .trim()
      .split('\n')
      .map((line, i) => [filters[i], JSON.parse(line)]),
  );
}
