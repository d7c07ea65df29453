// byte
