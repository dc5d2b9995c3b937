import { byId } from './dom.ts';

/** Each is a custom property in lab.css, which has a light and a dark value for it. */
export type Colour = 'line' | 'quiet' | 'frame' | 'step' | 'delta';

const styles = getComputedStyle(document.documentElement);
/** Reading a style for each of 5,000 balls would take longer than drawing them. */
const colours = new Map<Colour, string>();
matchMedia('(prefers-color-scheme: light)').addEventListener('change', () => colours.clear());

function cssColour(colour: Colour): string {
  if (!colours.has(colour)) colours.set(colour, styles.getPropertyValue(`--${colour}`));
  return colours.get(colour) as string;
}

/** A canvas that follows its size on the page, drawn on in CSS pixels. */
export class Surface {
  readonly pen: CanvasRenderingContext2D;
  width: number = 0;
  height: number = 0;

  constructor(id: string) {
    const canvas = byId<HTMLCanvasElement>(id);
    this.pen = canvas.getContext('2d') as CanvasRenderingContext2D;
    new ResizeObserver(() => {
      this.width = canvas.clientWidth;
      this.height = canvas.clientHeight;
      canvas.width = this.width * devicePixelRatio;
      canvas.height = this.height * devicePixelRatio;
      this.pen.scale(devicePixelRatio, devicePixelRatio);
      this.pen.font = '12px system-ui, sans-serif';
    }).observe(canvas);
  }

  clear(): void {
    this.pen.clearRect(0, 0, this.width, this.height);
  }

  box(colour: Colour, x: number, y: number, width: number, height: number): void {
    this.pen.fillStyle = cssColour(colour);
    this.pen.fillRect(x, y, width, height);
  }

  dot(colour: Colour, x: number, y: number, radius: number): void {
    this.pen.fillStyle = cssColour(colour);
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
    this.pen.fill();
  }

  label(text: string, x: number, y: number, align: CanvasTextAlign = 'left'): void {
    this.pen.fillStyle = cssColour('quiet');
    this.pen.textAlign = align;
    this.pen.fillText(text, x, y);
  }
}
