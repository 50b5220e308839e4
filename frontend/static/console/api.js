const root = document.getElementById("api");

SwaggerUIBundle({
  domNode: root,
  url: root.dataset.schema,
  // Its default is a third party's service.
  validatorUrl: null,
  docExpansion: "none",
  defaultModelsExpandDepth: -1,
  deepLinking: true,
  // Someone who is signed in to the console can try routes without a token.
  requestInterceptor: (request) => ({ ...request, headers: { ...request.headers, "X-CSRFToken": root.dataset.csrf } }),
});
