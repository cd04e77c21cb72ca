// What GLSL's built-ins and nbsky's inputs do, in a sentence each. The arguments are those of GLSL ES 3.00.

const FUNCTIONS = `
abs(x): x without its sign.
acos(x): The angle whose cosine is x, from 0 to π.
acosh(x): The inverse of cosh.
all(bools): Whether every part of a bvec is true.
any(bools): Whether some part of a bvec is true.
asin(x): The angle whose sine is x, from -π/2 to π/2.
asinh(x): The inverse of sinh.
atan(y, x): The angle of the point (x, y), from -π to π. With one argument, the angle whose tangent it is.
atanh(x): The inverse of tanh.
ceil(x): The nearest whole number that is not below x.
clamp(x, low, high): x, but no less than low and no more than high.
cos(angle): The cosine of an angle in radians, from -1 to 1.
cosh(x): The hyperbolic cosine.
cross(a, b): The vec3 at right angles to both a and b.
dFdx(value): How much a value changes from this pixel to the next on the right.
dFdy(value): How much a value changes from this pixel to the next above.
degrees(radians): An angle in degrees.
determinant(matrix): The factor by which a matrix scales areas or volumes.
distance(a, b): How far apart two points are.
dot(a, b): The sum of the parts' products. For vectors of length 1, the cosine of the angle between them.
equal(a, b): a == b for each part, as a bvec.
exp(x): e to the power x.
exp2(x): 2 to the power x.
faceforward(normal, ray, reference): The normal if dot(reference, ray) is negative, and otherwise its opposite.
floor(x): The nearest whole number that is not above x: 2.7 gives 2.0.
fract(x): x - floor(x): 2.7 gives 0.7.
fwidth(value): abs(dFdx(value)) + abs(dFdy(value)): about how much a value changes across one pixel.
greaterThan(a, b): a > b for each part, as a bvec.
greaterThanEqual(a, b): a >= b for each part, as a bvec.
inverse(matrix): The matrix that undoes this one.
inversesqrt(x): 1.0 / sqrt(x).
isinf(x): Whether x is infinite.
isnan(x): Whether x is not a number, as 0.0 / 0.0 is.
length(v): How long a vector is.
lessThan(a, b): a < b for each part, as a bvec.
lessThanEqual(a, b): a <= b for each part, as a bvec.
log(x): The natural logarithm. x must be above 0.
log2(x): The logarithm to base 2. x must be above 0.
max(a, b): The greater of the two, for each part.
min(a, b): The lesser of the two, for each part.
mix(a, b, t): a where t is 0, b where t is 1, and a blend between.
mod(x, y): The remainder of x / y, with the sign of y.
modf(x, out whole): The fraction of x, with its sign. The whole part goes into the second argument.
normalize(v): The vector of length 1 in the same direction.
not(bools): The opposite of each part of a bvec.
notEqual(a, b): a != b for each part, as a bvec.
pow(x, y): x to the power y. Both have the same type, and x must not be negative.
radians(degrees): An angle in radians, as sin, cos and tan take it.
reflect(ray, normal): A ray's direction after it bounces off a surface. The normal has length 1.
refract(ray, normal, ratio): A ray's direction after it enters a material. Both vectors have length 1.
round(x): The nearest whole number.
sign(x): -1.0, 0.0 or 1.0, as x is negative, zero or positive.
sin(angle): The sine of an angle in radians, from -1 to 1.
sinh(x): The hyperbolic sine.
smoothstep(from, to, x): 0 until x reaches from, 1 once it reaches to, and a smooth rise between. from is below to.
sqrt(x): The square root. x must not be negative.
step(edge, x): 0.0 where x is below the edge, and 1.0 from there on.
tan(angle): The tangent of an angle in radians.
tanh(x): The hyperbolic tangent, which squeezes any number into -1 to 1.
texelFetch(sampler, texel, level): One texel, unfiltered, at an ivec2. Level 0 is the full size.
texture(sampler, uv): A picture's colour at a vec2 from 0 to 1, or a cube map's in a direction.
textureGrad(sampler, uv, dx, dy): As texture, given how far uv moves from pixel to pixel.
textureLod(sampler, uv, level): As texture, from one mipmap level. Each level is half the size of the last.
textureSize(sampler, level): A texture's size in texels, as an ivec2. Level 0 is the full size.
transpose(matrix): The matrix with its rows as columns.
trunc(x): x without its fraction: -2.7 gives -2.0.`;

const VARIABLES = `
vec3 iResolution: The canvas's width and height in pixels, in x and y.
float iTime: Seconds since the start.
float iTimeDelta: Seconds since the last frame.
int iFrame: The frame's number, from 0.
float iFrameRate: Frames a second.
vec4 iMouse: xy is the pointer, in pixels from the bottom left. z is above 0 while the button is down.
vec4 iDate: The year, the month from 0, the day, and the seconds since midnight.
float iSampleRate: 44100, as on Shadertoy.
float[4] iChannelTime: Each channel's time in seconds.
vec3[4] iChannelResolution: Each channel's size in texels.
${[0, 1, 2, 3].map((at) => `sampler iChannel${at}: A picture, a sky or a buffer. Read it with texture().`).join("\n")}
float u_time: Seconds since the start. Declare it as a uniform.
float u_delta: Seconds since the last frame. Declare it as a uniform.
int u_frame: The frame's number, from 0. Declare it as a uniform.
vec4 u_date: The year, the month from 0, the day, and the seconds since midnight. Declare it as a uniform.
vec2 u_resolution: The canvas's size in pixels. Declare it as a uniform.
vec2 u_mouse: The pointer, in pixels from the bottom left. Declare it as a uniform.
vec4 gl_FragCoord: xy is this pixel's centre, in pixels from the bottom left.
vec4 gl_FragColor: This pixel's colour, for main() to set.
vec4 gl_Position: The vertex's place in clip space, for a vertex shader to set.
float gl_PointSize: A point's width in pixels, for a vertex shader to set.
bool gl_FrontFacing: Whether this side of the triangle is its front.`;

const TYPES = `
float: A decimal number. Write 1.0, not 1.
int: A whole number. 1 / 3 is 0.
bool: true or false.
vec2(x, y): Two floats, such as a position. Its parts are .x and .y.
vec3(x, y, z): Three floats, such as a colour or a direction. Its parts are .xyz or .rgb.
vec4(x, y, z, w): Four floats, such as a colour with alpha. Its parts are .xyzw or .rgba.
ivec2(x, y): Two whole numbers, such as a texel's place.
mat2(column, column): A 2 × 2 matrix, given column by column.
mat3(column, column, column): A 3 × 3 matrix, given column by column.
mat4(column, column, column, column): A 4 × 4 matrix, given column by column.
sampler2D: A picture, to read with texture().
samplerCube: A cube map, to read with texture() in a direction.`;

export interface Entry {
  kind: "function" | "variable" | "type";
  signature: string;
  meaning: string;
}

function entries(table: string, kind: Entry["kind"]) {
  return [...table.matchAll(/^((?:[^\s(]+ )?(\w+)(?:\(.*?\))?): (.*)/gm)].map(
    ([, signature, name, meaning]): [string, Entry] => [name, { kind, signature, meaning }],
  );
}

export const REFERENCE = new Map([
  ...entries(FUNCTIONS, "function"),
  ...entries(VARIABLES, "variable"),
  ...entries(TYPES, "type"),
]);
