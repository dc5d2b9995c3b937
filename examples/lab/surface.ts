import { byId } from './dom.ts';

const styles = getComputedStyle(document.documentElement);

export const COLOURS = {
  line: styles.getPropertyValue('--line'),
  quiet: styles.getPropertyValue('--quiet'),
  frame: styles.getPropertyValue('--frame'),
  step: styles.getPropertyValue('--step'),
  delta: styles.getPropertyValue('--delta'),
};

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

  box(colour: string, x: number, y: number, width: number, height: number): void {
    this.pen.fillStyle = colour;
    this.pen.fillRect(x, y, width, height);
  }

  dot(colour: string, x: number, y: number, radius: number): void {
    this.pen.fillStyle = colour;
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
    this.pen.fill();
  }

  label(text: string, x: number, y: number, align: CanvasTextAlign = 'left'): void {
    this.pen.fillStyle = COLOURS.quiet;
    this.pen.textAlign = align;
    this.pen.fillText(text, x, y);
  }
}
