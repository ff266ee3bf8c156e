/** The public key in the extension's manifest, which fixes its id wherever it is loaded from. */
export const EXTENSION_KEY = [
  'MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAoJSqopu7F9G1Uu/pDtPVhwg/IOnrhmbqYGCJalEpCcxH2oo1dyyIbuMy',
  'BmAQLPgVFFX0wmTspIsb0G88kLqo8I6KC95jn8NjvgJXlngyUbKSajitCfEkQd6F5ZhjRSDrVFBMGxelC7YVLemi8t3nbcVt6GGe',
  'lu8+zOBhqI6EWSBkSG6dl+rTSBTa5I+Q+QMDibdChdlS/HyHSTZOh5OT9XDmiW4X4uGoyJRtY2c+qRgraXqTsX9UrVQhPt936fmO',
  'hrFUj3wrW9GJX0jADw9R/MjnVmRTqKxVbWVU6lGz7WB3BVZUiZkQvDqie0SInQXw56MF4omW75aBZjpaPaas6QIDAQAB',
].join('');

export const EXTENSION_ID = 'hilbghjjmjeookdgmoagbbanpiglopon';
export const EXTENSION_ORIGIN = `chrome-extension://${EXTENSION_ID}`;
