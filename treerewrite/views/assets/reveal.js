/** Scroll each long sentence so that its first match is in view. */
function revealMatches(within) {
  const moves = [...within.querySelectorAll(".trees")].map((trees) => {
    const word = trees.querySelector(".named")?.getBoundingClientRect();
    const frame = trees.getBoundingClientRect();
    const hidden = word && (word.left < frame.left + 60 || word.right > frame.right - 60);
    return [trees, hidden ? word.left - frame.left - frame.width / 2 : 0];
  });
  for (const [trees, by] of moves) trees.scrollLeft += by;
}
