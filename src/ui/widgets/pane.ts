import { Pane, type TpPluginBundle } from 'tweakpane';

const adopted = new Set<string>();

/** Tweakpane would put its styles in a `<style>`, which the content security policy forbids. */
export class StyledPane extends Pane {
  override registerPlugin({ css, ...bundle }: TpPluginBundle): void {
    if (css && !adopted.has(bundle.id)) {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(css);
      document.adoptedStyleSheets.push(sheet);
      adopted.add(bundle.id);
    }
    super.registerPlugin(bundle);
  }
}
