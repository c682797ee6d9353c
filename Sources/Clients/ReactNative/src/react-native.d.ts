// The little that index.ts uses, so that the package builds where React Native is not installed.
declare module "react-native" {
  export const NativeModules: { VitaKYC?: { call(message: string): Promise<string> } };
  export const AppState: { addEventListener(type: "change", listener: (state: string) => void): unknown };
  export const AppRegistry: { registerHeadlessTask(name: string, task: () => () => Promise<void>): void };
}

declare function setTimeout(action: () => void, milliseconds: number): number;
declare function clearTimeout(timer: number): void;
