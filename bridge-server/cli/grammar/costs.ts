import { command, common, list, repeated } from './program.ts';

export function addCostCommands(): void {
  // Commander gives a flag to the outermost command that has it, so each action asks for those of its parents too.
  const costs = command('costs', "what the agents' tokens and your imported bills come to")
    .option('--by <grouping>', 'day (the default), month, project, model, session, label or source')
    .option('--from <day>', 'the first day, such as 2027-01-01')
    .option('--to <day>', 'the last day')
    .option('--month <month>', 'one month: 2027-01, this or last')
    .option('--project <name>', 'only this project, or the work in this directory')
    .option('--label <labels>', 'only costs with all of these labels, such as area:ai (repeatable)', list)
    .option('--model <id>', 'only this model')
    .option('--session <id>', 'only this session')
    .option('--time-zone <zone>', "where days begin, such as Asia/Kolkata (default: this machine's)")
    .option('--csv', 'print CSV')
    .action(async (_, self) => (await import('../costs.ts')).showCosts(common(), self.optsWithGlobals()));

  const imports = () => import('../costs-imports.ts');
  command('import <file>', "import a cloud bill, an AI vendor's cost export or revenue, from CSV", costs)
    .option('--kind <kind>', 'what a plain table holds: cloud, api or revenue')
    .option('--vendor <name>', 'whose bill it is')
    .option('--project <name>', 'for the lines that name none')
    .option('--label <labels>', 'added to every line (repeatable)', list)
    .option('--account <name>', 'lines of different accounts never replace each other')
    .option('--date-order <order>', 'dmy, mdy or ymd')
    .option('--decimal <mark>', 'point or comma')
    .option('--currency <code>', 'of the amounts that name none')
    .option('--rate <code=usd>', 'US dollars for one unit of a currency, such as EUR=1.08 (repeatable)', repeated)
    .action(async (file, _, self) => (await imports()).importFile(common(), file, self.optsWithGlobals()));
  command('imports', 'list the imports', costs).action(async () => (await imports()).showImports(common()));
  command('remove <import>', 'take an import back', costs).action(async (id) =>
    (await imports()).takeBack(common(), id),
  );

  command('per-user <model>', 'what one user of your product would cost a month on this model', costs)
    .option('--users <count>', 'how many there are (default: 1000)')
    .option('--requests-per-user <count>', 'in a month (default: 100)')
    .option('--input-tokens <count>', 'in a request, cached or not (default: 4000)')
    .option('--output-tokens <count>', 'in an answer (default: 500)')
    .option('--cached-share <share>', 'of the input, what is read from the cache: 0 to 1')
    .option('--cache-write-share <share>', 'of the input, what is written to the cache')
    .option('--batch-share <share>', 'of the requests, those sent in batches')
    .option('--fixed-usd <amount>', 'monthly costs that all users share')
    .option('--price-per-user-usd <amount>', 'what each pays a month')
    .action(async (model, flags) => (await import('../costs-per-user.ts')).perUser(common(), model, flags));
}
