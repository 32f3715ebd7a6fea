const revealer = new IntersectionObserver((entries) => {
  for (const { target: trees } of entries.filter((entry) => entry.isIntersecting)) {
    revealer.unobserve(trees);
    const word = trees.querySelector(".named")?.getBoundingClientRect(), frame = trees.getBoundingClientRect();
    if (word && (word.left < frame.left + 60 || word.right > frame.right - 60)) {
      trees.scrollLeft += word.left - frame.left - frame.width / 2;
    }
  }
});

/** Scroll each long sentence to its first match when it comes into view. Till then it is not laid out. */
function revealMatches(within, only = true) {
  if (only) revealer.disconnect();
  for (const trees of within.querySelectorAll(".trees")) revealer.observe(trees);
}
