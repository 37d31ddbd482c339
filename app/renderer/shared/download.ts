/** Offers content as a file to save. */
export function download(name: string, content: BlobPart, type: string): void {
  const link = Object.assign(document.createElement('a'), {
    href: URL.createObjectURL(new Blob([content], { type })),
    download: name,
  });
  link.click();
  URL.revokeObjectURL(link.href);
}
