// The classes and constants of three.js that a scene's description may name. Only these are bundled.
// widgets/scene/ says what each pythreejs class becomes.

// prettier-ignore
export {
  Object3D, Group, Scene, Bone, PerspectiveCamera, OrthographicCamera, Mesh, SkinnedMesh, Points, Line, LineLoop,
  LineSegments, Sprite, AmbientLight, DirectionalLight, HemisphereLight, PointLight, SpotLight, ArrowHelper,
  AxesHelper, Box3Helper, BoxHelper, CameraHelper, DirectionalLightHelper, GridHelper, HemisphereLightHelper,
  PlaneHelper, PointLightHelper, PolarGridHelper, SkeletonHelper, SpotLightHelper, BufferGeometry,
  InstancedBufferGeometry, BufferAttribute, InstancedBufferAttribute, BoxGeometry, CircleGeometry, ConeGeometry,
  CylinderGeometry, DodecahedronGeometry, EdgesGeometry, IcosahedronGeometry, LatheGeometry, OctahedronGeometry,
  PlaneGeometry, PolyhedronGeometry, RingGeometry, SphereGeometry, TetrahedronGeometry, TorusGeometry,
  TorusKnotGeometry, WireframeGeometry, LineBasicMaterial, LineDashedMaterial, MeshBasicMaterial, MeshDepthMaterial,
  MeshLambertMaterial, MeshMatcapMaterial, MeshNormalMaterial, MeshPhongMaterial, MeshPhysicalMaterial,
  MeshStandardMaterial, MeshToonMaterial, PointsMaterial, ShadowMaterial, SpriteMaterial, Texture, DataTexture,
  Data3DTexture, AnimationClip, BooleanKeyframeTrack, ColorKeyframeTrack, NumberKeyframeTrack,
  QuaternionKeyframeTrack, StringKeyframeTrack, VectorKeyframeTrack, Box3, Color, Fog, FogExp2, Matrix4, Plane,
  Vector2, Vector3,

  FrontSide, BackSide, DoubleSide, NoBlending, NormalBlending, AdditiveBlending, SubtractiveBlending,
  MultiplyBlending, CustomBlending, AddEquation, SubtractEquation, ReverseSubtractEquation, MinEquation, MaxEquation,
  ZeroFactor, OneFactor, SrcColorFactor, OneMinusSrcColorFactor, SrcAlphaFactor, OneMinusSrcAlphaFactor,
  DstAlphaFactor, OneMinusDstAlphaFactor, DstColorFactor, OneMinusDstColorFactor, SrcAlphaSaturateFactor, NeverDepth,
  AlwaysDepth, LessDepth, LessEqualDepth, EqualDepth, GreaterEqualDepth, GreaterDepth, NotEqualDepth,
  MultiplyOperation, MixOperation, AddOperation, UVMapping, EquirectangularReflectionMapping,
  EquirectangularRefractionMapping, RepeatWrapping, ClampToEdgeWrapping, MirroredRepeatWrapping, NearestFilter,
  LinearFilter, NearestMipmapNearestFilter, NearestMipmapLinearFilter, LinearMipmapNearestFilter,
  LinearMipmapLinearFilter, UnsignedByteType, FloatType, LoopOnce, LoopRepeat, LoopPingPong, InterpolateDiscrete,
  InterpolateLinear, InterpolateSmooth,
} from "three";
export { BoxLineGeometry } from "three/addons/geometries/BoxLineGeometry.js";
export { VertexNormalsHelper } from "three/addons/helpers/VertexNormalsHelper.js";
export { Line2 } from "three/addons/lines/Line2.js";
export { LineMaterial } from "three/addons/lines/LineMaterial.js";
export { LineSegments2 } from "three/addons/lines/LineSegments2.js";
