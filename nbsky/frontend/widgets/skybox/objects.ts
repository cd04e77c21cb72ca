// A skybox's pythreejs objects on the GPU: their camera, their light and their ground.

import * as THREE from "three";
import type { LightingSky } from "../../assets/sky";
import type { Gpu, Size } from "../../gpu/gpu";
import { copyOf, type Pass } from "../../gpu/pass";
import { createCube } from "../../gpu/targets";
import { clippingPlanes } from "../../scene/extent";
import { Ground } from "../../scene/ground";
import { Lighting } from "../../scene/lighting";
import { SceneRenderer } from "../../scene/renderer";
import { castsShadows, fitShadows } from "../../scene/shadows";
import { direction, MAX_FOV, orientation } from "../../scene/lens";
import type { Skybox, SkyboxTraits } from "./skybox";

const MAX_CUBE_SIDE = 1536;

export class Objects {
  #renderer: SceneRenderer;
  #lighting: Lighting;
  #ground = new Ground();
  /** Stands in until Python has made the pythreejs camera. */
  #camera = new THREE.PerspectiveCamera();
  #cube?: THREE.WebGLCubeRenderTarget;
  /** What the shadow maps were last drawn for. Turning the camera leaves them as they are. */
  #shadowsFor = "";

  constructor(
    readonly gpu: Gpu,
    readonly skybox: Skybox,
  ) {
    this.#renderer = new SceneRenderer(gpu, skybox.scene);
    this.#lighting = new Lighting(gpu);
    skybox.scene.scene.add(this.#ground.mesh);
  }

  get #grounds() {
    return this.#ground.mesh.visible ? [this.#ground.mesh] : [];
  }

  /** Call `draw` with the scene lit by a sky. */
  light(traits: SkyboxTraits, id: string, sky: LightingSky, draw: () => void) {
    const { scene: graph, framing, given, messages, state } = this.skybox;
    const sun = graph.get<THREE.DirectionalLight>("sun");
    // A tour changes the sky without Python, which aims the sun.
    const aimed = id === traits._sun_for ? undefined : sun?.clone(false);
    if (sun && aimed) {
      const { yaw = 0, pitch = 90, color = [1, 1, 1], irradiance = 0 } = sky.lighting!.sun ?? {};
      sun.position.copy(direction(yaw, pitch));
      sun.color.fromArray(color);
      sun.intensity = irradiance;
    }
    const camera = this.#aim(traits);
    this.#ground.mesh.visible = false;
    if (framing.extent) this.#ground.place(traits.ground, framing.groundHeight, framing.extent);
    graph.scene.updateMatrixWorld();
    this.#ground.shade(graph.lights, sky.lighting!);
    this.#lighting.apply(graph, this.#grounds, sky, traits);

    const carried = camera.children.length && camera.matrix.elements;
    const shadowsFor = [id, graph.version, graph.animations.time, traits.ground, framing.groundHeight, carried].join();
    if (shadowsFor !== this.#shadowsFor) fitShadows(graph.lights, graph.things, this.#grounds);
    this.#shadowsFor = shadowsFor;
    const casting = graph.lights.filter(castsShadows);
    for (const { shadow, intensity } of casting) shadow.intensity = Number(traits.shadows && intensity > 0);
    given.apply(this.gpu, sky, traits.exposure);
    draw();
    if (JSON.stringify(messages.errors) !== JSON.stringify(state.values._errors))
      state.set({ _errors: messages.errors });
    if (sun && aimed) {
      sun.position.copy(aimed.position);
      sun.color.copy(aimed.color);
      sun.intensity = aimed.intensity;
    }
  }

  #aim(traits: SkyboxTraits) {
    const camera = this.skybox.scene.get<THREE.PerspectiveCamera>("camera") ?? this.#camera;
    camera.position.fromArray(traits.position);
    camera.quaternion.copy(orientation(traits));
    return camera;
  }

  /** The user's, or else planes that cut nothing off. */
  #planes({ position }: THREE.Camera, { _clipping: [near, far] }: SkyboxTraits) {
    const fitted = clippingPlanes([...this.skybox.scene.things, ...this.#grounds], position);
    return { near: near ?? fitted.near, far: far ?? fitted.far };
  }

  /** In perspective, over the sky and its layers. */
  render(traits: SkyboxTraits, size: Size, ...backdrops: Pass[]) {
    const camera = this.#aim(traits);
    const lens = { fov: Math.min(traits.fov, MAX_FOV.perspective), aspect: size.width / size.height };
    Object.assign(camera, lens, this.#planes(camera, traits)).updateProjectionMatrix();
    return this.#renderer.render(size, camera, backdrops);
  }

  /** All round, on a see-through cube in the world's axes. */
  renderCube(traits: SkyboxTraits, wantedSide: number) {
    const side = Math.min(256 * Math.ceil(wantedSide / 256), MAX_CUBE_SIDE);
    if (this.#cube?.width !== side) {
      this.#cube?.dispose();
      this.#cube = createCube(side, { filter: "mipmap" });
    }
    const { near, far } = this.#planes(this.#aim(traits), traits);
    const cameras = new THREE.CubeCamera(near, far, this.#cube);
    cameras.coordinateSystem = THREE.WebGLCoordinateSystem;
    cameras.updateCoordinateSystem();
    cameras.position.fromArray(traits.position);
    cameras.updateMatrixWorld();
    for (const [face, camera] of cameras.children.entries()) {
      const picture = this.#renderer.render(this.#cube, camera as THREE.Camera);
      this.#cube.texture.mipmapsAutoUpdate = face === 5;
      copyOf(this.gpu, picture).draw(this.#cube, { face });
    }
    return this.#cube.texture;
  }

  dispose() {
    for (const each of [this.#renderer, this.#lighting, this.#ground, this.#cube]) each?.dispose();
  }
}
