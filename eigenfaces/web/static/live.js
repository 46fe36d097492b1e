// Sends a camera's frames to the server's tracker, which follows each face from one to the next.

import { call } from "./api.js";

const FRAMES_UNDER_WAY = 2; // the next is sent while the server works on the last

/**
 * Until the camera stops, call `onFaces` with the records of each frame. Each has that `frame`,
 * and a `key` that lasts for its visit. Frames that come while the server is busy are dropped.
 */
export function track(camera, onFaces) {
  const { stream, video } = camera;
  const id = crypto.randomUUID();
  let [sent, drawn, underWay] = [0, 0, 0];

  async function onFrame() {
    if (camera.stream !== stream) return;
    video.requestVideoFrameCallback(onFrame);
    if (underWay >= FRAMES_UNDER_WAY) return;
    const [number, frame] = [++sent, camera.grab()];
    underWay++;
    const faces = await call("POST", "track", { camera: id, explain: 1 }, frame.file).catch((error) => {
      if (camera.stream !== stream) return;
      camera.stop();
      camera.onError(`The camera was stopped: ${error.message}`);
    });
    underWay--;
    if (camera.stream !== stream || number < drawn) return;
    drawn = number;
    onFaces(faces.map((face) => ({ ...face, frame, key: `${id}/${face.visit}` })));
  }

  video.requestVideoFrameCallback(onFrame);
}

/** Named by its local time, as in "2025-03-09 14:05:59", which is how Swedish writes it. */
export function fileOfFrame({ file, time }) {
  return new File([file], `camera ${time.toLocaleString("sv")}`);
}
