export { type Overlay, type OverlayOptions, showOverlay } from './show-overlay.ts';
