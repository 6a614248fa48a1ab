SwaggerUIBundle({
  url: new URL("openapi.json", location).href,
  dom_id: "#console",
  tryItOutEnabled: true,
  validatorUrl: null, // which would be another host
  syntaxHighlight: false, // whose colours have too little contrast
});

// Swagger UI leaves some controls without a name, and its scrolling boxes out of the tab order.
const NAMES = {
  ".copy-to-clipboard button": () => "Copy",
  ".close-modal": () => "Close the dialog",
  ".json-schema-2020-12-accordion": (node) => node.textContent || "Expand",
  "textarea.body-param__text": () => "Request body",
  ".parameters-col_description :is(select, input)": (node) =>
    node.closest("tr").querySelector(".parameter__name").firstChild.textContent,
};

new MutationObserver(() => {
  for (const [selector, name] of Object.entries(NAMES)) {
    for (const node of document.querySelectorAll(selector)) node.ariaLabel = name(node);
  }
  for (const node of document.querySelectorAll("pre.microlight")) node.tabIndex = 0;
}).observe(document.body, { childList: true, subtree: true });
