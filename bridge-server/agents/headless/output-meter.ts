import { Refusal } from '../../../shared/refusal.ts';

const MB = 1024 * 1024;

/** A line can hold a request's images, or one that a tool read. */
const LONGEST_LINE = 64 * MB;

/** Each few characters of an answer come wrapped in a few hundred of protocol. */
const WRAPPING = 100;

/** Counts a CLI's answer and tool output against a limit, and all else that it prints against a looser one. */
export function outputMeter(name: string, onExceeded: (refusal: Refusal) => void) {
  let limit = MB;
  let produced = 0;
  // A greeting and a few warnings are free.
  let protocol = -4 * MB;
  let exceeded = false;

  function check(isOver: boolean): boolean {
    if (isOver && !exceeded) {
      exceeded = true;
      const message = `${name} was stopped, because its output passed the limit of ${limit} bytes.`;
      onExceeded(new Refusal('OUTPUT_LIMIT', message, "Ask for less, or raise the profile's output limit."));
    }
    return !exceeded;
  }

  return {
    limitTo(bytes: number): void {
      limit = bytes;
      produced = 0;
    },
    sent(length: number): void {
      // A CLI echoes what it is sent, at times more than once.
      protocol -= 4 * length;
    },
    /** Says whether the text is within the limit. */
    produced(text: string): boolean {
      produced += Buffer.byteLength(text);
      return check(produced > limit);
    },
    /** Text outside the protocol has no wrapping to allow for. */
    strayed(length: number): void {
      protocol += WRAPPING * length;
      check(protocol > WRAPPING * limit);
    },
    admits(length: number, lineLength: number): boolean {
      protocol += length;
      return check(protocol > WRAPPING * limit || lineLength > LONGEST_LINE);
    },
  };
}
