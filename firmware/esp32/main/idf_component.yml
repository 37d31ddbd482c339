dependencies:
  idf: '>=5.5.0,<5.6.0'
  espressif/mdns: '~1.11.3'
  espressif/quickjs-ng: '==0.14.0'
