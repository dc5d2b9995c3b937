export interface Trace {
  readonly label: string;
  readonly y: readonly number[];
}

export interface CurvePlot {
  /** `'stairs'` holds each value until the next; `'logarithmic'` is lines on a log scale. */
  readonly kind: 'lines' | 'stairs' | 'logarithmic';
  readonly title: string;
  readonly xUnit: 'ns' | '%';
  readonly x: readonly number[];
  /** In nanoseconds. */
  readonly traces: readonly Trace[];
}

export interface BarPlot {
  readonly kind: 'bars';
  readonly title: string;
  readonly labels: readonly string[];
  readonly valuesNs: readonly number[];
}

/** Plain data, which the page's script draws. */
export type Plot = CurvePlot | BarPlot;

/** Plots under one heading. */
export interface Figure {
  readonly heading: string;
  readonly caption: string;
  readonly plots: readonly Plot[];
}
