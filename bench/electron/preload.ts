import { exposeClock } from 'tickwright/electron';

exposeClock();
