import { withdrawLink } from '../../storage/links/withdraw-link.ts';
import { defineCommand } from '../command.ts';
import { makerSecret } from '../maker-secret.ts';
import { note } from '../terminal.ts';

export const command = defineCommand({
  summary: 'Close a link that "tessera share" made here, and delete its files from the store.',
  usage: 'LINK',
  example: "tessera withdraw 'https://tessera.example.com/#scene=eJx1...'",
  files: 'one',
  options: {
    server: { value: 'URL', help: 'Where its store is reached (default: where the link points)' },
  },

  async run(args) {
    await withdrawLink(args.files[0], await makerSecret(), args.baseUrl('server'));
    note('The link is withdrawn.');
  },
});
