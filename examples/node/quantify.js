// Usage: node quantify.js HOST:PORT PHOTO MARKER_MM
// The key and the authority come from WOUNDGAUGE_API_KEY and WOUNDGAUGE_CLIENT_CA.
// It needs nothing of woundgauge but the protos.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

const [address, photo, markerMm] = process.argv.slice(2);
const { WOUNDGAUGE_API_KEY: key, WOUNDGAUGE_CLIENT_CA: ca } = process.env;

// Without `defaults`, a field that was not measured stays undefined and cannot be read as 0.
const protos = loadSync("woundgauge/v1/quantification.proto", {
  includeDirs: [fileURLToPath(new URL("../../proto", import.meta.url))],
  keepCase: true,
  enums: String,
});
const { QuantificationService } = grpc.loadPackageDefinition(protos).woundgauge.v1;

const plaintext = !ca && /^(localhost|127\.0\.0\.1):/.test(address);
const credentials = plaintext
  ? grpc.credentials.createInsecure()
  : grpc.credentials.createSsl(ca ? readFileSync(ca) : null);
const client = new QuantificationService(address, credentials, {
  "grpc.max_receive_message_length": 80 * 2 ** 20,
});
const metadata = new grpc.Metadata();
if (key) metadata.set("authorization", `Bearer ${key}`);

const request = { photo: readFileSync(photo), scale: { marker_side_mm: Number(markerMm) } };
client.Quantify(request, metadata, { deadline: Date.now() + 30_000 }, (error, reply) => {
  client.close();
  if (error) {
    console.error(`${grpc.status[error.code]}: ${error.details}`);
    process.exitCode = 1;
    return;
  }
  console.log(reply.summary);
  if (reply.wound.area_cm2 !== undefined) {
    console.log(`area_cm2 ${reply.wound.area_cm2.toFixed(2)}`);
  }
});
