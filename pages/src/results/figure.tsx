import { number } from "../shared/language";

/** A phrase such as "12 votes" with its number in bold, wherever the language puts it. */
export function Figure({ n, phrase }: { n: number; phrase: (n: number) => string }) {
  const [before, after] = phrase(n).split(number(n));
  return (
    <>
      {before}
      <b>{number(n)}</b>
      {after}
    </>
  );
}
