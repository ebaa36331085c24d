/** Parameters that only ask for the raw file or for a version of it. */
const HARMLESS_PARAMETER = /^((raw|dl|download|inline)=(true|false|0|1|)|(v|version)=[\d.]{1,10})$/i;

/**
 * The address as it may be passed on, or undefined if it may hold credentials. Every host names its keys and signatures
 * differently, so any parameter that is not known to be harmless counts as one.
 */
export function publicAddress(url: string): string | undefined {
  const address = new URL(url);
  address.hash = '';
  const isPlain = [...address.searchParams].every(([name, value]) => HARMLESS_PARAMETER.test(`${name}=${value}`));
  return isPlain && !address.username && !address.password && !address.pathname.includes(';')
    ? address.href
    : undefined;
}
