// Each page of cards is packed in a script element of its own, and only the one in view is unpacked.
const byId = (id) => document.getElementById(id);
const views = [...document.querySelectorAll("nav button")];
let view, page, asked = 0;

async function turnTo(button, number) {
  const pages = document.querySelectorAll(`script[data-view="${button.dataset.view}"]`);
  if (number < 0 || number >= Math.max(pages.length, 1)) return;
  [view, page] = [button, number];
  const turn = ++asked;
  let cards = "";
  if (pages.length) {
    const packed = Uint8Array.from(atob(pages[number].textContent), (c) => c.charCodeAt(0));
    cards = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  }
  if (turn !== asked) return;
  byId("cards").innerHTML = cards;
  revealMatches(byId("cards"));
  for (const each of views) each.setAttribute("aria-pressed", each === button);
  byId("about").textContent = button.dataset.about;
  byId("page").textContent = `Page ${number + 1} of ${Math.max(pages.length, 1)}`;
  byId("previous").disabled = !number;
  byId("next").disabled = number + 1 >= pages.length;
  scrollTo(0, 0);
}

for (const button of views) button.onclick = () => turnTo(button, 0);
byId("previous").onclick = () => turnTo(view, page - 1);
byId("next").onclick = () => turnTo(view, page + 1);
turnTo(views[0], 0);
