/** One of the library's messages, which puts the names of options in backticks. */
export function Message({ text }: { text: string }) {
  return text
    .split(/`([^`]+)`/)
    .map((part, at) => (at % 2 === 0 ? part : <code key={at}>{part}</code>));
}
