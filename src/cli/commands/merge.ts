import { mergeParts } from '../../formats/png/part.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { defineCommand } from '../command.ts';
import { plainInput } from '../inputs.ts';
import { checkOutput, writeOutputs } from '../outputs.ts';
import { withThreadTeam } from '../thread-team.ts';

export const command = defineCommand({
  summary: 'Join the outputs of "render --part" into one PNG.',
  usage: 'PART... -o OUT.png',
  example: 'tessera merge part-*.png -o poster.png',
  files: 'several',
  options: {
    output: { short: 'o', value: 'OUT.png', help: 'The picture to write' },
  },

  async run(args) {
    const path = args.required('output');
    await checkOutput(path, ['png']);
    const parts: SourceFile[] = [];
    for (const file of args.files) parts.push(await plainInput(file));
    await writeOutputs([{ path, content: await withThreadTeam((team) => mergeParts(parts, team)) }]);
  },
});
