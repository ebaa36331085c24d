/** Without what belongs to the sentence around it: a full stop, say, or a bracket that it never opened. */
function trimmed(address: string): string {
  let [end, unopened] = [address.length, address.split(')').length - address.split('(').length];
  while (".,;:!?']}".includes(address[end - 1]) || (address[end - 1] === ')' && unopened-- > 0)) end--;
  return address.slice(0, end);
}

/** An author's text in pieces. The http and https addresses in it are links, and all else is plain. */
export function splitLinks(text: string): { text: string; isLink: boolean }[] {
  const pieces = text.split(/(\bhttps?:\/\/[^\s<>"]+)/i).flatMap((piece, index) => {
    const found = index % 2 === 1 ? trimmed(piece) : '';
    const address = URL.canParse(found) ? found : '';
    return [
      { text: address, isLink: true },
      { text: piece.slice(address.length), isLink: false },
    ];
  });
  return pieces.filter((piece) => piece.text !== '');
}
