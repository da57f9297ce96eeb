"""Tiny valid files of every text format."""

ASF = """\
:version 1.10
:units
  length 0.45
  angle deg
:root
  order TX TY TZ RX RY RZ
  axis XYZ
  position 0 0 0
  orientation 0 0 0
:bonedata
  begin
    name upper
    direction 1 0 0
    length 2
    axis 0 0 0 XYZ
    dof rx ry rz
  end
  begin
    name lower
    direction 1 0 0
    length 1
    axis 0 0 0 XYZ
    dof rz
  end
:hierarchy
  begin
    root upper
    upper lower
  end
"""

AMC = """\
:DEGREES
1
root 1 2 3 0 0 0
upper 0 0 90
lower 90
2
root 1.5 2 3 10 20 30
upper 40 50 60
lower -20
"""

BVH = """\
HIERARCHY
ROOT base
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT arm
  {
    OFFSET 2 0 0
    CHANNELS 3 Yrotation Zrotation Xrotation
    End Site
    {
      OFFSET 1 0 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.00833
1 2 3 90 0 0 0 90 0
1.5 2 3 10 20 30 40 50 60
"""

TRC = """\
PathFileType\t4\t(X/Y/Z)\tsample.trc
DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits\tOrigDataRate\tOrigDataStartFrame\tOrigNumFrames
120.0\t120.0\t3\t2\tmm\t120.0\t1\t3
Frame#\tTime\tknee\t\t\ttoe\t\t
\t\tX1\tY1\tZ1\tX2\tY2\tZ2

1\t0.000\t10.0\t20.0\t30.0\t45.5\t50.0\t60.0
2\t0.008\t\t\t\t41.0\t51.0\t61.0
3\t0.017\t12.0\t22.0\t32.0\t42.0\t52.0\t62.0
"""

TABLE = """\
time,head_x,head_y,head_z,Knöchel_x,Knöchel_y,Knöchel_z
0.0,1.5,1702.25,-3.125,10.5,8.25,4.75
0.01,1.75,1702.5,-3.25,,,
0.03,2.0,1703.125,-3.5,11.5,8.75,5.25
"""

PLAIN = """\
1.5 2.25 3.5 -4.25
1.75 2.5 3.25 -4.5
1.25 2.75 3.125 -4.75
"""

DATA3D = "".join(
    " ".join(f"{(row * 7 + column**2) % 90}.5" for column in range(13)) + "\n" for row in range(6)
)

# These all hold the same three frames at 100 Hz, in which Toe is hidden once.
NEXUS = """\
Devices
1000
,,Plate - Force,,
Frame,Sub Frame,Fx,Fy,Fz
,,N,N,N
1,0,5,5,700

Trajectories
100
,,Ann:Top,,,Ann:Toe,,
Frame,Sub Frame,X,Y,Z,X,Y,Z
,,mm,mm,mm,mm,mm,mm
4,0,15,25,1705,55,-65,35
5,0,16.5,25,1706,,,
6,0,17,25,1707,57,-65,35

Joints
100
,,Ann:Knee,,
Frame,Sub Frame,RX,RY,RZ
,,deg,deg,deg
4,0,1,2,3
"""

MOTIVE = """\
Format Version,1.23,Take Name,Take 1,Capture Frame Rate,200,Export Frame Rate,100.000,Length Units,Meters

,Type,Bone,Bone,Bone,Bone,Bone,Bone,Marker,Marker,Marker,Marker,Marker,Marker
,Name,Box,Box,Box,Box,Box,Box,Ann:Top,Ann:Top,Ann:Top,Ann:Toe,Ann:Toe,Ann:Toe
,ID,9,9,9,9,9,9,1,1,1,2,2,2
,,Rotation,Rotation,Rotation,Position,Position,Position,Position,Position,Position,Position,Position,Position
Frame,Time (Seconds),X,Y,Z,X,Y,Z,X,Y,Z,X,Y,Z
0,0.00,5,6,7,1,1,1,0.015,1.705,-0.025,0.055,0.035,0.065
1,0.01,5,6,7,1,1,1,0.0165,1.706,-0.025,,,
2,0.02,5,6,7,1,1,1,0.017,1.707,-0.025,0.057,0.035,0.065
"""

QUALISYS = """\
NO_OF_FRAMES\t3
NO_OF_MARKERS\t2
FREQUENCY\t100
TIME_STAMP\t2024-03-01, 09:30:01.250\t1234.5
DATA_INCLUDED\t3D
EVENT\tstep\t2\t0.01
MARKER_NAMES\tTop\tToe
Frame\tTime\tTop X\tTop Y\tTop Z\tToe X\tToe Y\tToe Z\t
1\t0.00\t15\t25\t1705\t55\t-65\t35
2\t0.01\t16.5\t25\t1706\t0.000\t0.000\t0.000
3\t0.02\t17\t25\t1707\t57\t-65\t35
"""

LONG = """\
frame,time,marker,x,y,z
0,0.00,Top,1.5,170.5,-2.5
0,0.00,Toe,5.5,3.5,6.5
1,0.01,Top,1.65,170.6,-2.5
2,0.02,Toe,5.7,3.5,6.5
2,0.02,Top,1.7,170.7,-2.5
"""

DEEPLABCUT = """\
scorer,net,net,net,net,net,net
bodyparts,Top,Top,Top,Toe,Toe,Toe
coords,x,y,likelihood,x,y,likelihood
0,300.5,60.5,0.99,310.5,440.5,0.97
1,301.5,60.5,0.99,12.5,17.5,0.41
"""

OPENPOSE = '{"version": 1.3,\n"people": [{"pose_keypoints_2d": [300.5, 60.5, 0.9, 0, 0, 0]}]}\n'

SAMPLES = {
    "nexus.csv": NEXUS,
    "motive.csv": MOTIVE,
    "qualisys.tsv": QUALISYS,
    "long.csv": LONG,
    "deeplabcut.csv": DEEPLABCUT,
    "vanrie.txt": "frames = 1 markers = 3\n1 2 3\n4 5 6\n7 8 9\n",
    "a_0.json": OPENPOSE,
    "a.amc": AMC,
    "a.bvh": BVH,
    "a.trc": TRC,
    "a.csv": TABLE,
    "a.txt": PLAIN,
    "a.data3d.txt": DATA3D,
}
