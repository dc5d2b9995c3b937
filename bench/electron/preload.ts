import { contextBridge } from 'electron';
import { exposeClock } from 'tickwright/electron';
import { alarmDelaysUs } from './alarm-delays.ts';

exposeClock();
contextBridge.exposeInMainWorld('alarmDelaysUs', alarmDelaysUs);
