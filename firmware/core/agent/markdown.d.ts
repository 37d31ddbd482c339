/** The bundler loads these files as text. */
declare module '*.md' {
  const text: string;
  export default text;
}
