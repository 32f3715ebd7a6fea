export const byId = (id) => document.getElementById(id);

/** An element. Strings among its children become text, never markup. */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const button = (label, onclick, properties = {}) => make("button", { onclick, ...properties }, label);

export const amount = (number, one, many = `${one}s`) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Say something above the editor, with buttons if there is a choice. No message clears it. */
export function tell(message, ...buttons) {
  byId("notice").replaceChildren(...message ? [make("span", {}, message), ...buttons, button("Dismiss", () => tell())] : []);
}

/** A handler that tells the user if it fails. */
export const reporting = (action) => async (...rest) => {
  try {
    await action(...rest);
  } catch (error) {
    if (error.name !== "AbortError") tell(error.message);
  }
};
