import protobuf from 'protobufjs';

/** Feishu's frame, through a protobuf library and not the firmware's own reader. Missing required fields throw. */
const Frame = protobuf
  .parse(
    `syntax = "proto2";
    message Header { required string key = 1; required string value = 2; }
    message Frame {
      required uint64 SeqID = 1; required uint64 LogID = 2; required int32 service = 3; required int32 method = 4;
      repeated Header headers = 5; optional string payloadEncoding = 6; optional string payloadType = 7;
      optional bytes payload = 8; optional string LogIDNew = 9;
    }`,
  )
  .root.lookupType('Frame');

export interface WireFrame {
  SeqID: string;
  LogID: string;
  service: number;
  method: number;
  headers: { key: string; value: string }[];
  payload?: Uint8Array;
  LogIDNew?: string;
}

export const encodeWireFrame = (frame: WireFrame) => Frame.encode(Frame.fromObject(frame)).finish();
export const decodeWireFrame = (bytes: Uint8Array) =>
  Frame.toObject(Frame.decode(bytes), { longs: String, arrays: true }) as WireFrame;
