// bundle.mjs turns these files into strings.

declare module "*.glsl" {
  const text: string;
  export default text;
}

declare module "*.css" {
  const text: string;
  export default text;
}
