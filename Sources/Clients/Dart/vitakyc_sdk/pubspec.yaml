name: vitakyc_sdk
description: Opens a bank account from a Flutter app, through the bank's own VitaKYC appliance.
version: 2.0.0
publish_to: none

environment:
  sdk: ^3.8.0
