import { test, type Locator, type Page } from '@playwright/test';
import { PNG } from 'pngjs';
import * as bounds from '../../src/geometry/maths/bounds.ts';
import type { Vec3 } from '../../src/geometry/maths/vec3.ts';
import { cameraFor } from '../../src/scene/view-camera.ts';
import { project, type Point } from '../../src/controls/screen.ts';

/** The page, worked as a person works it, and read through `window.tessera`. */
export class Workbench {
  readonly page: Page;
  readonly canvas: Locator;

  constructor(page: Page) {
    this.page = page;
    this.canvas = page.getByLabel('Viewport');
  }

  /** Names match loosely and must still be unique, as outside programs need. */
  button = (name: string) => this.page.getByRole('button', { name });
  row = (name?: string) => this.page.getByRole('tree', { name: 'Scene' }).getByRole('treeitem', { name });
  idle = () => this.page.evaluate(() => window.tessera.idle());
  nodes = () => this.page.evaluate(() => window.tessera.nodes());
  node = async (name: string) => (await this.nodes()).find((node) => node.name === name);
  camera = () => this.page.evaluate(() => window.tessera.camera());
  setCamera = (pose) => this.page.evaluate((given) => window.tessera.setCamera(given), pose);

  /** As `dropAndKeepSelected`, and then deselects a new model, whose gizmo would take clicks and show in pictures. */
  async drop(...paths: string[]) {
    const before = await this.page.evaluate(() => window.tessera.selection());
    await this.dropAndKeepSelected(...paths);
    await this.page.evaluate(async (earlier) => {
      const [id] = window.tessera.selection();
      const node = window.tessera.nodes().find((each) => each.id === id);
      if (!node || earlier.includes(id) || node.fitting || node.capture) return;
      window.tessera.select([]);
      await window.tessera.idle();
    }, before);
  }

  /** A drag from the desktop, through the browser's own input path. Paths may be folders. */
  async dropAndKeepSelected(...paths: string[]) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: paths, dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      await session.send('Input.dispatchDragEvent', { type, x: 300, y: 200, data });
      await this.page.getByText('Drop to add to the scene').waitFor({ state: type === 'drop' ? 'hidden' : 'visible' });
    }
    await this.idle();
  }

  /** What the screen shows where the canvas is, without the controls that float over it. */
  async picture() {
    await this.idle();
    // The content security policy forbids the screenshot's own `style`.
    const sheet = await this.page.evaluateHandle(() => {
      const hiding = new CSSStyleSheet();
      hiding.replaceSync('.stage > :not(canvas), [data-base-ui-portal] { display: none !important }');
      document.adoptedStyleSheets.push(hiding);
      return hiding;
    });
    const png = await this.page.screenshot({ clip: await this.canvas.boundingBox() });
    await sheet.evaluate((hiding) => hiding.replaceSync(''));
    return PNG.sync.read(png);
  }

  /** Where a point of the world is in the window. */
  async pointOf(point: Vec3): Promise<Point> {
    const { x, y, width, height } = await this.canvas.boundingBox();
    const inCanvas = project(cameraFor(await this.camera(), width, height, []), point);
    return [x + inCanvas[0], y + inCanvas[1]];
  }

  async centreOf(name: string) {
    return this.pointOf(bounds.center((await this.node(name)).bounds));
  }

  async drag([x, y]: Point, [right, down]: Point, button: 'left' | 'middle' | 'right' = 'left') {
    await this.idle();
    await this.page.mouse.move(x, y);
    await this.page.mouse.down({ button });
    await this.page.mouse.move(x + right, y + down, { steps: 3 });
    await this.page.mouse.up({ button });
    await this.idle();
  }

  async type(name: string, text: string | number) {
    const box = this.page.getByRole('textbox', { name });
    await box.fill(String(text));
    await box.press('Enter');
  }

  choose = (name: string, label: string) => this.page.getByRole('combobox', { name }).selectOption({ label });

  /** Clicks where a point of the world shows. */
  async clickAt(point: Vec3) {
    await this.idle();
    await this.page.mouse.click(...(await this.pointOf(point)));
    await this.idle();
  }

  /** Presses a button, and gives the path of the file that it saves. */
  async download(button: string) {
    const [download] = await Promise.all([
      this.page.waitForEvent('download', { timeout: 0 }),
      this.button(button).click(),
    ]);
    const path = test.info().outputPath('saved', download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  /** Runs the first action that the palette finds for these words. The keys are pressed without waiting for it. */
  async command(words: string) {
    await this.page.keyboard.press('ControlOrMeta+k');
    await this.page.keyboard.type(words);
    await this.page.getByRole('combobox', { name: 'Find an action' }).press('Enter');
  }

  async openDiagnostics() {
    await this.page.getByRole('tab', { name: 'View' }).click();
    await this.page.getByText('Diagnostics').click();
  }

  async hideGround() {
    await this.page.getByRole('tab', { name: 'View' }).click();
    for (const name of ['Grid', 'Axes']) await this.page.getByRole('switch', { name }).uncheck();
  }
}
