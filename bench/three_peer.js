// Prints the milliseconds that a frame takes when three.js bends a grid and keeps its normals and bounds right.
// Usage: node three_peer.js VERTICES_A_SIDE
import { PlaneGeometry } from "three";

const side = Number(process.argv[2]);
const geometry = new PlaneGeometry(2, 2, side - 1, side - 1);
/** @type {Float32Array} */
const positions = geometry.attributes.position.array;
const weights = Float32Array.from({ length: side * side }, (_, i) => Math.cos(positions[3 * i] * positions[3 * i + 1]));

/** @type {(pull: number) => number} */
function timeFrame(pull) {
  const start = performance.now();
  for (let i = 0; i < weights.length; i++) positions[3 * i + 2] = weights[i] * pull;
  geometry.computeVertexNormals();
  geometry.computeBoundingBox();
  return performance.now() - start;
}

/** @type {number[]} */
const times = [];
for (const end = performance.now() + 1000; performance.now() < end || times.length < 9;) {
  times.push(timeFrame(Math.sin(times.length)));
}
console.log(times.sort((a, b) => a - b)[times.length >> 1]);
