// three.js draws the frame, and Flinch then bends it where it is.
import { createRenderer } from "flinch-fx/webgl";
import * as THREE from "three";

const renderer = new THREE.WebGLRenderer({ antialias: true });
document.body.append(renderer.domElement);

const scene = new THREE.Scene();
scene.background = new THREE.Color("#0a090f");
const grid = new THREE.GridHelper(16, 32, "#ff4f9a", "#38d9ff");
grid.position.z = -3; // SwiftShader draws no part of a line that ends behind the camera.
scene.add(grid);
const knot = new THREE.Mesh(new THREE.TorusKnotGeometry(0.8, 0.28, 96, 12), new THREE.MeshNormalMaterial());
knot.position.y = 1.4;
scene.add(knot);
const camera = new THREE.PerspectiveCamera(50);
camera.position.set(0, 3, 5);
camera.lookAt(0, 1, 0);

export const fx = await createRenderer(renderer.getContext());
renderer.domElement.onpointerdown = (event) => fx.emit({ preset: "blast", center: [event.offsetX, event.offsetY] });

window.onresize = () => {
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
  fx.size = [innerWidth, innerHeight]; // So that effects are placed in CSS pixels.
};
window.onresize();

let last;
renderer.setAnimationLoop((now) => {
  fx.advance((now - (last ?? now)) / 1000);
  last = now;
  renderer.render(scene, camera);
  fx.render();
});
