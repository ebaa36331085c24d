/** Whether the last character belongs to the sentence around an address: a full stop, say, or a bracket that it never opened. */
const endsOutside = (address: string): boolean =>
  /[.,;:!?'\]}]$/.test(address) || (address.endsWith(')') && address.split(')').length > address.split('(').length);

/** An author's text in pieces. The http and https addresses in it are links, and all else is plain. */
export function splitLinks(text: string): { text: string; isLink: boolean }[] {
  const pieces = text.split(/(\bhttps?:\/\/[^\s<>"]+)/i).flatMap((piece, index) => {
    let address = index % 2 === 1 ? piece : '';
    while (endsOutside(address)) address = address.slice(0, -1);
    if (!URL.canParse(address)) address = '';
    return [
      { text: address, isLink: true },
      { text: piece.slice(address.length), isLink: false },
    ];
  });
  return pieces.filter((piece) => piece.text !== '');
}
