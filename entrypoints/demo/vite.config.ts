import { mergeConfig } from 'vite';
import consoleConfig from '../console/vite.config.ts';

export default mergeConfig(consoleConfig, { root: import.meta.dirname, build: { outDir: '../../dist/demo' } });
