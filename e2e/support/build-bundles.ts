export { writeFirmwareBundle as setup } from '../../scripts/firmware-bundle.ts';
