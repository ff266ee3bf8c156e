import { command, common, program } from './program.ts';

export function addUpkeepCommands(): void {
  command('doctor', 'check the set-up').action(async () => (await import('../doctor.ts')).doctor(common()));

  const service = command('service', 'start the relay at login');
  const services = () => import('../service.ts');
  command('install', 'install it, with this shell\'s PATH and folders and any flags of "bridgedeck"', service).action(
    async () => {
      const { home: _home, json: _json, desktopNotify, ...flags } = program.opts();
      await (await services()).installService(common(), { ...flags, desktopNotify });
    },
  );
  command('status', 'show whether it runs, and with what', service).action(async () =>
    (await services()).serviceStatus(common()),
  );
  command('stop', 'stop it until the next login', service).action(async () => (await services()).stopService(common()));
  command('start', 'start it now', service).action(async () => (await services()).startService(common()));
  command('uninstall', 'stop and remove it', service).action(async () => (await services()).uninstallService(common()));
  service
    .command('run <settings>', { hidden: true })
    .action(async (settings) => (await import('../service-run.ts')).runService(common(), settings));

  const backups = () => import('../backup.ts');
  command('backup <path>', 'save the state to a new file, or into a folder').action(async (path) =>
    (await backups()).backup(common(), path),
  );
  command('restore <file>', 'replace the state with a backup, and set the old one aside').action(async (file) =>
    (await backups()).restore(common(), file),
  );
}
