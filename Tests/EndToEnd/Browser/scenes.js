// What the fake camera films, drawn on a canvas. Gives a JPEG in base64.
function drawScene(scene, { turn = 0, filter = "none", glare = false }) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 1280, height: 960 });
  const pen = canvas.getContext("2d");

  function box(color, x, y, width, height, radius = 0) {
    pen.fillStyle = color;
    pen.beginPath();
    pen.roundRect(x, y, width, height, radius);
    pen.fill();
  }

  function oval(color, x, y, across, down, from = 0, to = 2) {
    pen.fillStyle = color;
    pen.beginPath();
    pen.ellipse(x, y, across, down, 0, from * Math.PI, to * Math.PI);
    pen.fill();
  }

  function write(text, x, y, size, color = "#27324a") {
    Object.assign(pen, { fillStyle: color, font: `600 ${size}px "Noto Sans", sans-serif` });
    pen.fillText(text, x, y);
  }

  function person(x, y, scale) {
    pen.save();
    pen.setTransform(scale, 0, 0, scale, x, y);
    const shift = turn * 60;
    oval("#35577d", 0, 560, 400, 260, 1, 2);
    box("#bd8a66", -70, 160, 140, 190, 60);
    oval("#33261f", shift / 4, -50, 215, 240);
    oval("#d9a47e", shift / 2, 20, 185, 235);
    oval("#33261f", shift / 2, -120, 180, 125, 1, 2);
    for (const side of [-72, 72]) {
      oval("#f1ece6", side + shift, 0, 32, 18);
      oval("#33261f", side + shift, 0, 15, 17);
      box("#33261f", side + shift - 38, -52, 76, 12, 6);
    }
    oval("#c48c66", shift * 1.3, 75, 24, 16);
    oval("#a2524b", shift, 135, 56, 26, 0, 1);
    pen.restore();
  }

  if (scene === "face") {
    box("#b9c6cf", 0, 0, 1280, 960);
    person(640, 430, 1.05);
  } else if (scene === "table") {
    box("#7b6350", 0, 0, 1280, 960);
  } else {
    box("#7b6350", 0, 0, 1280, 960);
    // A passport's page is taller for its width than a card.
    if (scene === "passport") pen.transform(1, 0, 0, 1.12, 0, -58);
    box("#d3dbd2", 130, 160, 1020, 635, 36);
    box("#4d7c8a", 130, 160, 1020, 120, [36, 36, 0, 0]);
    write("SPÉCIMEN · نموذج", 180, 240, 54, "#dde3dd");
    if (scene !== "back") {
      box("#c9d4dc", 180, 330, 300, 400, 12);
      person(330, 528, 0.36);
      ["04815260", "EXEMPLE", "Essai", "04 / 07 / 1991"].forEach((line, row) =>
        write(line, 540, 400 + row * 100, 58),
      );
    } else {
      ["1, rue de l’Exemple", "1000 Tunis"].forEach((line, row) => write(line, 180, 390 + row * 90, 54));
      for (let bar = 0; bar < 60; bar++) box("#27324a", 180 + bar * 15, 590, 3 + ((bar * 7) % 9), 140);
    }
  }
  pen.resetTransform();
  if (glare) oval("#fff", 760, 470, 230, 170);
  pen.filter = filter;
  pen.drawImage(canvas, 0, 0);
  return canvas.toDataURL("image/jpeg", 0.9).split(",")[1];
}
