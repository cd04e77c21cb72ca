// A skybox's pythreejs objects on the GPU: their camera, their light and their ground.

import * as THREE from "three";
import type { LightingSky } from "../../assets/sky";
import type { Gpu, Surface } from "../../gpu/gpu";
import { copyOf, type Pass } from "../../gpu/pass";
import { createCube, formatOf, type PictureFormat } from "../../gpu/targets";
import { clippingPlanes } from "../../scene/extent";
import { Ground } from "../../scene/ground";
import { Lighting } from "../../scene/lighting";
import { Occlusion } from "../../scene/occlusion";
import { ReferenceBalls } from "../../scene/reference-balls";
import { SceneRenderer } from "../../scene/renderer";
import { castsShadows, fitShadows } from "../../scene/shadows";
import { direction, MAX_FOV, orientation, skyTurn } from "../../scene/lens";
import type { Shot } from "./backdrops";
import type { Skybox, SkyboxTraits } from "./skybox";

const MAX_CUBE_SIDE = 1536;

export class Objects {
  #renderer: SceneRenderer;
  #lighting: Lighting;
  #ground = new Ground();
  #occlusion: Occlusion;
  #balls?: ReferenceBalls;
  /** Stands in until Python has made the pythreejs camera. */
  #camera = new THREE.PerspectiveCamera();
  #cube?: THREE.WebGLCubeRenderTarget;
  /** What the shadow maps and the occlusion were last drawn for. Turning the camera leaves them as they are. */
  #shadowsFor = "";
  #occlusionFor = "";

  constructor(
    readonly gpu: Gpu,
    readonly skybox: Skybox,
  ) {
    this.#renderer = new SceneRenderer(gpu, skybox.scene);
    this.#lighting = new Lighting(gpu);
    this.#occlusion = new Occlusion(gpu);
    skybox.scene.scene.add(this.#ground.mesh);
  }

  get #grounds() {
    return this.#ground.mesh.visible ? [this.#ground.mesh] : [];
  }

  /** Call `draw` with the scene lit by a sky. */
  light({ traits, isLinear }: Shot, id: string, sky: LightingSky, draw: () => void) {
    const { scene: graph, framing, given, messages, state } = this.skybox;
    const { extent, groundHeight } = framing;
    const restoreSun = this.#aimSun(traits, id, sky);
    const camera = this.#aim(traits);
    this.#ground.mesh.visible = false;
    if (extent) this.#ground.place(traits.ground, groundHeight, extent);
    graph.scene.updateMatrixWorld();

    const carried = camera.children.length && camera.matrix.elements;
    const objects = [graph.version, graph.animations.time, traits.ground, groundHeight, carried].join();
    const occlusion = extent && traits.shadows && traits.ground === "projected" ? this.#occlusion : undefined;
    if (occlusion && objects !== this.#occlusionFor) occlusion.draw(graph, groundHeight, extent!);
    this.#occlusionFor = occlusion ? objects : "";
    this.#ground.shade(graph.lights, sky.lighting!, occlusion?.texture ?? null, isLinear);
    const balls = traits.reference_balls ? (this.#balls ??= new ReferenceBalls(this.gpu, graph)).meshes : [];
    this.#lighting.apply(graph, [...this.#grounds, ...balls], sky, traits);

    const shadowsFor = [objects, id, traits.sky_yaw].join();
    if (shadowsFor !== this.#shadowsFor) fitShadows(graph.lights, graph.things, this.#grounds);
    this.#shadowsFor = shadowsFor;
    const casting = graph.lights.filter(castsShadows);
    for (const { shadow, intensity } of casting) shadow.intensity = Number(traits.shadows && intensity > 0);
    given.apply(this.gpu, sky, traits);
    draw();
    if (JSON.stringify(messages.errors) !== JSON.stringify(state.values._errors))
      state.set({ _errors: messages.errors });
    restoreSun?.();
  }

  /** Python aims the sun, but a tour changes the sky without it, and a slider turns the sky. Returns the way back. */
  #aimSun(traits: SkyboxTraits, id: string, sky: LightingSky) {
    const sun = this.skybox.scene.get<THREE.DirectionalLight>("sun");
    if (!sun) return undefined;
    const [position, color, intensity] = [sun.position.clone(), sun.color.clone(), sun.intensity];
    if (id === traits._sun_for) {
      sun.position.applyQuaternion(skyTurn(traits.sky_yaw - traits._sun_turn));
    } else {
      const { yaw = 0, pitch = 90, color = [1, 1, 1], irradiance = 0 } = sky.lighting!.sun ?? {};
      sun.position.copy(direction(yaw + traits.sky_yaw, pitch));
      sun.color.fromArray(color);
      sun.intensity = irradiance;
    }
    return () => {
      sun.position.copy(position);
      sun.color.copy(color);
      sun.intensity = intensity;
    };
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
  render(traits: SkyboxTraits, surface: Surface, backdrops: Pass[], hidden: Pass[]) {
    const camera = this.#aim(traits);
    const lens = { fov: Math.min(traits.fov, MAX_FOV.perspective), aspect: surface.width / surface.height };
    Object.assign(camera, lens, this.#planes(camera, traits)).updateProjectionMatrix();
    return this.#renderer.render(surface, formatOf(surface), camera, backdrops, hidden);
  }

  /** Over a finished picture. */
  drawBalls(traits: SkyboxTraits, surface: Surface) {
    const place = this.skybox.framing.extent?.centre ?? new THREE.Vector3();
    if (traits.reference_balls) this.#balls!.draw(surface, place, orientation(traits));
  }

  /** All round, on a see-through cube in the world's axes. */
  renderCube(traits: SkyboxTraits, wantedSide: number, format: PictureFormat) {
    const side = Math.min(256 * Math.ceil(wantedSide / 256), MAX_CUBE_SIDE);
    if (this.#cube?.width !== side || formatOf(this.#cube) !== format) {
      this.#cube?.dispose();
      this.#cube = createCube(side, { filter: "mipmap", format });
    }
    const { near, far } = this.#planes(this.#aim(traits), traits);
    const cameras = new THREE.CubeCamera(near, far, this.#cube);
    cameras.coordinateSystem = THREE.WebGLCoordinateSystem;
    cameras.updateCoordinateSystem();
    cameras.position.fromArray(traits.position);
    cameras.updateMatrixWorld();
    for (const [face, camera] of cameras.children.entries()) {
      const picture = this.#renderer.render(this.#cube, format, camera as THREE.Camera);
      this.#cube.texture.mipmapsAutoUpdate = face === 5;
      copyOf(this.gpu, picture).draw(this.#cube, { face });
    }
    return this.#cube.texture;
  }

  dispose() {
    const parts = [this.#renderer, this.#lighting, this.#ground, this.#occlusion, this.#balls, this.#cube];
    for (const each of parts) each?.dispose();
  }
}
