// A list that draws its items in batches, as the reader nears its end.

import type { ComponentChild } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { t } from "./language";

// Fills whole rows of one to four columns.
const BATCH = 36;

interface Props<T> {
  items: readonly T[];
  /** Gives an `li` with a key. */
  draw: (item: T) => ComponentChild;
  class?: string;
}

/** Keeps the reader's place when the items change. A new `key` starts it again from the top. */
export function LongList<T>({ items, draw, class: kind }: Props<T>) {
  const [shown, setShown] = useState(BATCH);
  const more = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const nearEnd = new IntersectionObserver(
      (seen) => seen.at(-1)?.isIntersecting && setShown(shown + BATCH),
      { rootMargin: "1200px" },
    );
    if (more.current) nearEnd.observe(more.current);
    return () => nearEnd.disconnect();
  }, [shown]);

  return (
    <div>
      <ul class={kind}>{items.slice(0, shown).map(draw)}</ul>
      <button
        ref={more}
        type="button"
        class="more"
        hidden={shown >= items.length}
        onClick={() => setShown(shown + BATCH)}
      >
        {t("Show more")}
      </button>
    </div>
  );
}
