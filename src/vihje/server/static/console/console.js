SwaggerUIBundle({
  url: new URL("openapi.json", location).href,
  dom_id: "#console",
  tryItOutEnabled: true,
  validatorUrl: null, // which would be another host
  syntaxHighlight: false, // whose colours have too little contrast
});
