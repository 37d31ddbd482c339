/** Of the virtual firmware that stands in for a release's. */
export const SHIPPED_VERSION = '2.0.0';
