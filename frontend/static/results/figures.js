// Saves a figure as a PNG. The browser draws it, since it has fonts for every script that a study may use.

// A wide figure is 720 units wide, so this gives 400 dots an inch across a page of 18 cm.
const SCALE = 4;

async function savePng(button) {
  const svg = new XMLSerializer().serializeToString(button.closest(".exhibit").querySelector("svg"));
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * SCALE, image.height * SCALE);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await canvas.convertToBlob());
  link.download = button.dataset.png;
  link.click();
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-png]");
  if (button) savePng(button);
});
