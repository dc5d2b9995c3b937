import { diagnostics } from 'tickwright';

postMessage(diagnostics());
