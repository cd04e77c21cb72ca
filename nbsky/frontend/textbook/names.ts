// What an attribute or a uniform is for, by the names that textbooks give it. Python reads the same table.

import conventions from "../../glsl/conventions.json";

const { attributes, materials, uniforms } = conventions;

export type AttributeRole = keyof typeof attributes.roles;
export type MaterialRole = keyof typeof materials.roles;
export type UniformRole = keyof typeof uniforms.roles;

/** So that `a_position`, `aPosition` and `APOSITION` are one name. */
export const squashed = (name: string) => name.toLowerCase().replace(/[_.]/g, "");
export const matches = (pattern: string, text: string) => new RegExp(`^(?:${pattern})$`).test(text);

export function attributeRole(name: string) {
  const { before, after, roles } = attributes;
  const fits = (role: AttributeRole) => matches(`${before}(${roles[role]})${after}`, squashed(name));
  return (Object.keys(roles) as AttributeRole[]).find(fits);
}

/** Which of a material's pictures a sampler is for. */
export function materialRole(name: string) {
  const { before, after, roles } = materials;
  const fits = (role: MaterialRole) => matches(`${before}(${roles[role]})${after}`, squashed(name));
  return (Object.keys(roles) as MaterialRole[]).find(fits);
}

/** Whether the name is that of something which no shape has, so that its location says nothing. */
export const isOtherData = (name: string) => new RegExp(attributes.others).test(squashed(name));

/** A matrix's name may also say that it is inverted or transposed, and a camera's may be in a struct. */
export function uniformRole(name: string, type: string) {
  const { before, after, holder, operations, roles } = uniforms;
  const spellings = [name, name.toLowerCase().replace(new RegExp(holder), "")].map(squashed);
  const fits = (role: UniformRole) => {
    const [types, names] = roles[role];
    const pattern = `${before}${operations}(${names})${operations}${after}${operations}`;
    return matches(types, type) && spellings.some((spelling) => matches(pattern, spelling));
  };
  return (Object.keys(roles) as UniformRole[]).find(fits);
}
